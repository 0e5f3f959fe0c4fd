from qaeval.cli import main

main()
