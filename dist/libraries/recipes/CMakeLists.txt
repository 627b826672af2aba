# Builds and installs the library whose sources are in SOURCE, as the file that RECIPE names says.
cmake_minimum_required(VERSION 3.24)
project(${RECIPE} LANGUAGES C CXX)
include(${RECIPE}.cmake)
