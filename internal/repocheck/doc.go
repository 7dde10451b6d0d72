// Package repocheck has only tests: that imports run one way, and that the
// manual's code and links are real.
package repocheck
