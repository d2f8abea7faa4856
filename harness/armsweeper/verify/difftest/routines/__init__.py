"""Testing one routine of the game against its contract, which is drawn from the reference.

tester = RoutineTester(image, rules)
result = tester.test("count_mines")             # or tester.test_call(parse_invocation("..."))
if result.failure:
    print(*report.call_as_text(result.failure), sep="\\n")
    path = report.save_call(image, result.failure, folder)  # for `debug --replay`
"""
