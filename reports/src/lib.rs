//! Lockstep's finding record and its output formats.
