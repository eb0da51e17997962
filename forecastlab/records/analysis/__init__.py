"""A forecast table in, results out. Every result about skill starts from `scoring`."""
