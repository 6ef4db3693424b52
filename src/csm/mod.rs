//! The Component Scale Mixture of Bányai and Orbán.
