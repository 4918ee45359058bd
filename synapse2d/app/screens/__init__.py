"""The screens of the window, and the stack that holds them."""
