# For PostgreSQL, remove lull.database, add spring-boot-starter-jdbc and the driver, and set
# spring.datasource.url.
lull:
  database: help-desk.db

server:
  address: 127.0.0.1
  shutdown: graceful

management:
  endpoints.web.exposure.include: health, metrics
  endpoint.health.show-details: always
