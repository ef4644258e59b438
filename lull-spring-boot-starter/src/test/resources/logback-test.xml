<configuration>
  <!-- Many of these tests make a start fail, and Spring would log each one. -->
  <contextListener class="ch.qos.logback.classic.jul.LevelChangePropagator"/>
  <root level="OFF"/>
</configuration>
