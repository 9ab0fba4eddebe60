# One image for every service. PyPI's torch brings the CUDA libraries; the host brings the driver.
FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt

COPY . /src
RUN pip install --no-deps /src \
    && useradd --create-home --uid 1000 sitesafety \
    && install --directory --owner sitesafety --mode 700 /data

USER sitesafety
WORKDIR /data
ENV SITESAFETY_DATA_DIR=/data SITESAFETY_CACHE_DIR=/data/cache
VOLUME /data
EXPOSE 8000
CMD ["sitesafety", "serve", "--host", "0.0.0.0", "--port", "8000"]
