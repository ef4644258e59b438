<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Standard output is kept for what commands print. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", UTC} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.lull" level="${LULL_LOG:-INFO}"/>

  <!-- Lull reports an outage in one line. The pool would add a stack trace per connection. -->
  <logger name="com.zaxxer.hikari" level="OFF"/>

  <!-- Libraries stay at WARN: their debug output holds headers and connection settings. -->
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
