// Package faults has only tests: a seeded simulation of voiced among failing parts, and a checker of its promises.
package faults
