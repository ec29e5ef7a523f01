# Makes reports as users do: with the program, to be opened in a browser, and with the worked examples.

add_test(NAME report_in_browser
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/in_browser.py $<TARGET_FILE:lindley-cli>)
set_tests_properties(report_in_browser PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)

add_test(NAME worked_examples
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/worked_examples.py $<TARGET_FILE:lindley-cli>
                 $<TARGET_FILE_DIR:example_digits>)
