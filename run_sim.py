from valuecraft.cli import main

main(script=__file__)
