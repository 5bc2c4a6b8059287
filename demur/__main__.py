from demur import main

main()
