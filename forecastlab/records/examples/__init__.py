"""Public records and simulated examples, each as a forecast table."""
