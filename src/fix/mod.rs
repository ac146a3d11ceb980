//! `fix`: copies a collection, mending what can be mended for certain.
