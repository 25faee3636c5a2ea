from legalretrieve.cli import main

main(prog_name="legalretrieve")
