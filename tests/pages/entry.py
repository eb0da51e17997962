"""AppTest draws nothing from an st.App file, so it is given this script instead."""

from app import main

main()
