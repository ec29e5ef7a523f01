# What must hold for any model, tried on random designs in every family.

add_executable(test_properties properties.cpp)
target_link_libraries(test_properties PRIVATE lindley_test_main lindley_io)
add_test(NAME properties COMMAND test_properties)

add_executable(test_invariances invariances.cpp pilot_coding.cpp stored_models.cpp)
target_link_libraries(test_invariances PRIVATE lindley_test_main lindley_study)
add_test(NAME invariances COMMAND test_invariances)
