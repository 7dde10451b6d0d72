package main

func Example() {
	main()
	// Output:
	// 2 0
	// <level name="yard">
	// 	<!-- Comments and spelling survive a save. -->
	// 	<crate name="crate1" density='2.0' color=".8 .6 .3"/>
	// </level>
}
