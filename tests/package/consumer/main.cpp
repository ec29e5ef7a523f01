#include "parts.hpp"

int main() { return finds_slope(2) ? 0 : 1; }
