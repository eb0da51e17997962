from forecastlab.cli import main

main(prog_name="forecastlab")
