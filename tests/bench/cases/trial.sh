# How often diff is right about regressions planted in real programs. It runs only when named.
"$here/trial/trial" record
"$here/trial/trial" judge
