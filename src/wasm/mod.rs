//! The bindings to JavaScript. Each converts, calls the library once, and converts back.
