//! Reads, tests and proves the Go compiler's rewrite rules.
