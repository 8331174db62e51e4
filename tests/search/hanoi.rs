//! hanoi
