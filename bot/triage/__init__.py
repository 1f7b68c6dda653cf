"""Gathers the evidence that a verdict needs, then adds the component, the owners and related issues."""
