cmake_minimum_required(VERSION 3.25)
project(overfit LANGUAGES CXX)

find_package(runboard REQUIRED)
runboard_add_plugin(overfit SOURCES overfit.cc)
