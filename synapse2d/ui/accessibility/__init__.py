"""Screen reader support and the reduced-motion preference."""
