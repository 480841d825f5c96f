cmake_minimum_required(VERSION 4.4)
project(wtime_examples C)

find_package(MPI REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(WTIME REQUIRED IMPORTED_TARGET wtime-mpi)

add_executable(regions regions.c)
target_link_libraries(regions PkgConfig::WTIME MPI::MPI_C)
