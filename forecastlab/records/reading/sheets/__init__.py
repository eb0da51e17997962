"""Any source as tables of cells under a header, and the numbers, dates and words in those cells."""
