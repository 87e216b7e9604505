"""`npm run soak`: checks that take too long for `npm test`."""
