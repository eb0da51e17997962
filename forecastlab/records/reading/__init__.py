"""From bytes to cells, to a role for each column, to the forecast table."""
