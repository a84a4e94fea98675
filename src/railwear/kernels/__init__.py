"""What compiled kernels are built from: vectors, record layouts and the compiler's settings."""
