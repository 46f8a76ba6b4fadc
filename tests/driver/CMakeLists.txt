lockstep_unit_tests(driver cuda lockstep_abi)
