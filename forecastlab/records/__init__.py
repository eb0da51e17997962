"""The forecast table, and the ways to get one: files, public records and simulated examples."""
