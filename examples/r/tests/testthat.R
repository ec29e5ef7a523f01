library(testthat)
library(lindley)

test_check("lindley")
