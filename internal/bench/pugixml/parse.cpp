// Prints the nanoseconds that pugixml takes to read and parse a file, and the
// number of its elements.
#include <chrono>
#include <cstdio>
#include <pugixml.hpp>

int main(int argc, char** argv) {
	if (argc != 2) return 2;
	pugi::xml_document doc;
	std::chrono::duration<double, std::nano> took{};
	for (int round = 0; round < 3; round++) { // the first two warm the allocator, as Go's is
		doc.reset();
		auto start = std::chrono::steady_clock::now();
		if (!doc.load_file(argv[1])) return 1;
		took = std::chrono::steady_clock::now() - start;
	}
	std::printf("%.0f %zu\n", took.count(), doc.select_nodes("//*").size());
}
