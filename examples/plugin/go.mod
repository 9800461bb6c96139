module example.com/acme

go 1.26.0

require github.com/dialsieve/dialsieve v0.0.0

require (
	github.com/mtibben/confusables v0.0.0-20210201002637-9d1b0723b659 // indirect
	golang.org/x/net v0.64.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	gonum.org/v1/gonum v0.18.0 // indirect
)

replace github.com/dialsieve/dialsieve => ../..
