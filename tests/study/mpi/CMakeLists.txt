# A study on two MPI ranks of this machine.

if(NOT MPI_CXX_FOUND OR NOT MPIEXEC_EXECUTABLE)
  add_test(NAME study_mpi COMMAND ${CMAKE_COMMAND} -E echo "Skipped: CMake found no MPI")
  set_tests_properties(study_mpi PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
  return()
endif()

add_executable(test_study_mpi ranks.cpp)
target_link_libraries(test_study_mpi PRIVATE lindley_study MPI::MPI_CXX)
target_compile_options(test_study_mpi PRIVATE -O0)
add_test(NAME study_mpi COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:test_study_mpi>)

# Open MPI's settings for a container, which others ignore: run as root, on few cores, and off the network.
set(open_mpi
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false
  ASAN_OPTIONS=detect_leaks=0) # it leaks from modules that it has unloaded, which no suppression can name
set_tests_properties(study_mpi PROPERTIES ENVIRONMENT "${open_mpi}" PROCESSORS 2 TIMEOUT 120)
