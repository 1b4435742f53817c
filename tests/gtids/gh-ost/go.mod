module outrider.test/gh-ost

go 1.19

require github.com/github/gh-ost v1.1.6
