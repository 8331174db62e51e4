//! Every Rush Hour layout of a square board.
