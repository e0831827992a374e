// Package models keeps the models on disk and loads each when it is first
// needed. Only package engine is the supported Go API.
//
// A Store fetches, verifies and converts models. A Set gives each role its
// model, and holds one copy of a file that fills two roles.
package models
