//go:build !linux

package tracker

func preferHugePages([]chunk) {}
