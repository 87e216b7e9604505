"""`npm run bench`: docs/performance.md has the method."""
