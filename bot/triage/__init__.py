"""The verdict and what follows it: related issues, bisection, reduction, workarounds."""
