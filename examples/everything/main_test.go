package main

func Example() {
	main()
	// Output:
	// fraud
	// fraud
	// fraud
}
