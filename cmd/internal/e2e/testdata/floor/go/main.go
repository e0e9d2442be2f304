// Command go does nothing but start.
package main

func main() {}
