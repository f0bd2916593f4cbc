module example.com/carryover-client

go 1.19
