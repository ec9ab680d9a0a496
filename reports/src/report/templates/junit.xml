<?xml version="1.0" encoding="UTF-8"?>
{% set new = findings|rejectattr("known")|rejectattr("flaky")|list %}
{% set refuted = refutations|selectattr("id", "in", new_causes)|list %}
{% set failing = new|map(attribute="failing")|map("join", " ")|join(" ")|split(" ") %}
{% set clean = summary.targets|selectattr("programs")|rejectattr("target", "in", failing)|list %}
{% set passed = replayed|rejectattr("id")|rejectattr("message")|rejectattr("verdict", "eq", "fail")|list %}
{% set failures = new|length + refuted|length + fixed|length %}
{% set errors = 1 if verdict == "incomplete" else 0 %}
{% set skipped = findings|length - new|length + unchecked|length %}
{% set tests = failures + errors + skipped + clean|length + passed|length %}
<testsuites name="lockstep" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}">
  <testsuite name="lockstep" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}" skipped="{{ skipped }}">
    <properties><property name="seed" value="{{ summary.seed }}"/></properties>
    {% if errors %}
    <testcase classname="run" name="finished"><error message="{{ headline }}"/></testcase>
    {% endif %}
    {% for it in findings %}
    <testcase classname="findings" name="{{ it.id }}">
      {% if it.known or it.flaky %}
      <skipped message="{{ "known" if it.known else "flaky" }} {{ it.verdict }} on {{ it.target }}"/>
      {% else %}
      <failure type="{{ it.verdict }}" message="{{ it.verdict }} on {{ it.target }}">{{ it.text }}</failure>
      {% endif %}
    </testcase>
    {% endfor %}
    {% for it in refuted %}
    <testcase classname="rules" name="{{ it.id }}">
      <failure type="refuted" message="{{ it.file }}:{{ it.line }}: {{ it.rule }}">{{ it.counterexample }}</failure>
    </testcase>
    {% endfor %}
    {% for id in fixed %}
    <testcase classname="known issues" name="{{ id }}"><failure type="fixed" message="its case no longer fails"/></testcase>
    {% endfor %}
    {% for it in clean %}
    <testcase classname="generated programs" name="{{ it.target }}"/>
    {% endfor %}
    {% for it in passed %}
    <testcase classname="corpus" name="{{ it.file }} on {{ it.target }}"/>
    {% endfor %}
    {% for note in unchecked %}
    <testcase classname="not checked" name="{{ note }}"><skipped/></testcase>
    {% endfor %}
  </testsuite>
</testsuites>
