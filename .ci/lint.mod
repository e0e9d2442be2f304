module cic/lint

go 1.26.0
