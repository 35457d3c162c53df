cmake_minimum_required(VERSION 3.19)
project(primes C)

add_library(divisors STATIC divisors.c)
add_library(digits SHARED digits.c)
add_executable(primes main.c)
target_link_libraries(primes PRIVATE divisors digits)

find_package(selprof REQUIRED)
selprof_instrument(primes divisors digits SELECTION hot.sel)
